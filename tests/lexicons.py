"""A lexicon of three genes and a family."""

GENES = (
    "hgnc_id\tsymbol\tname\tlocus_type\tstatus\talias_symbol\talias_name\tprev_symbol\tprev_name\tentrez_id\t"
    "uniprot_ids\n"
    "HGNC:11998\tTP53\ttumor protein p53\tgene with protein product\tApproved\tp53\t\t\t\t7157\tP04637\n"
    "HGNC:2082\tCLOCK\tclock circadian regulator\tgene with protein product\tApproved\t\t\t\t\t9575\tO15516\n"
    "HGNC:6973\tMDM2\tMDM2 proto-oncogene\tgene with protein product\tApproved\tHDM2\t\t\t\t4193\tQ00987\n"
)
FILES = {
    "hgnc_complete_set.txt": GENES,
    "famplex/entities.csv": "ERK\n",
    "famplex/grounding_map.csv": "ERK,FPLX,ERK,,,,\n",
    "famplex/relations.csv": "HGNC,MAPK1,isa,FPLX,ERK\n",
}
