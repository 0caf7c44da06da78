# Patterns for plain sentences about proteins, which `textbook_sentences=N` adds to a corpus with RegulaTome's types.
# They are model-written and model-labelled. They teach the verbs and constructions that the corpus has too few of.
#
# [A] is a name, {a|b} a choice, and <x> one of the `words` x. <do>, <does>, <done> and <doing> are forms of one
# of a relation's `verbs`, and <does2> is of a second relation. After a pattern come its facts: "A = B" has the relation,
# "A =2 B" the second one, "A - B" has its opposite, and "A binds B" that one.

relations:
  binds:
    type: Complex_formation
    verbs: [interact with, associate with, complex with, co-immunoprecipitate with, coprecipitate with, co-purify with,
            heterodimerize with, dimerize with, partner with, dock onto, engage, recognize, contact, capture, sequester,
            pair with, assemble with, attach to, cross-link to]
    noun: [interaction, association, binding, complex formation, heterodimerization]
  increases:
    type: Positive_regulation
    opposite: decreases
    verbs: [activate, induce, upregulate, up-regulate, increase, enhance, stimulate, transactivate, elevate, raise, boost,
            augment, potentiate, amplify, promote, stabilize, stabilise, trigger, sustain, maintain, strengthen, restore,
            positively regulate, derepress, turn on, switch on, reinforce, hyperactivate, coactivate, heighten, elicit]
    noun: [activation, induction, upregulation, up-regulation, stimulation, transactivation, stabilization, enhancement]
    agent: [activator, inducer, positive regulator, agonist, coactivator, transcriptional activator, enhancer,
            upstream activator, stabilizer]
    change: ["{rose|increased|accumulated|went up}", "{was|is} {higher|elevated|increased|upregulated|induced|enhanced}"]
    more: [more, higher levels of, elevated, increased, excess]
    result: [an increase in, accumulation of, the accumulation of, upregulation of, activation of, higher levels of,
             elevated, increased, hyperactivation of, stabilization of, derepression of]
  decreases:
    type: Negative_regulation
    opposite: increases
    verbs: [inhibit, repress, suppress, downregulate, down-regulate, decrease, reduce, lower, block, inactivate, attenuate,
            dampen, restrain, antagonize, silence, diminish, impair, abolish, abrogate, destabilize, destabilise, degrade,
            negatively regulate, limit, curb, counteract, oppose, blunt, weaken, restrict, deactivate, neutralize, deplete,
            turn off, switch off, transrepress, constrain, quench, hinder, impede, compromise]
    noun: [inhibition, repression, suppression, downregulation, down-regulation, inactivation, destabilization, degradation]
    agent: [inhibitor, repressor, negative regulator, antagonist, suppressor, corepressor, transcriptional repressor,
            endogenous inhibitor]
    change: ["{fell|dropped|declined|decreased|went down}", "{was|is} {lower|reduced|lost|downregulated|diminished|absent}"]
    more: [less, lower levels of, reduced, decreased, little]
    result: [a decrease in, a reduction in, loss of, downregulation of, inactivation of, lower levels of, reduced, decreased,
             impaired, degradation of, a drop in]
  regulates:
    type: Regulation
    verbs: [regulate, modulate, affect, influence, alter, govern, fine-tune, tune, adjust, shape, coordinate, determine]
    noun: [regulation, modulation, control]
    agent: [regulator, modulator, key regulator, master regulator]
  phosphorylates:
    type: Catalysis_of_phosphorylation
    verbs: [phosphorylate, phosphorylate, phosphorylate, transphosphorylate, hyperphosphorylate]
    noun: [phosphorylation]
    enzyme: [kinase, protein kinase, tyrosine kinase, serine/threonine kinase]
    adds: ["{adds|transfers|attaches} {a phosphate|a phosphate group|phosphate groups|phosphate} to"]
  dephosphorylates:
    type: Catalysis_of_dephosphorylation
    verbs: [dephosphorylate]
    noun: [dephosphorylation]
    enzyme: [phosphatase, protein phosphatase, tyrosine phosphatase]
    adds: ["{removes|strips} {a phosphate|a phosphate group|phosphate groups|the inhibitory phosphate} from"]
  ubiquitinates:
    type: Catalysis_of_ubiquitination
    verbs: [ubiquitinate, ubiquitinate, ubiquitylate, polyubiquitinate, monoubiquitinate, polyubiquitylate, monoubiquitylate]
    noun: [ubiquitination, ubiquitylation, polyubiquitination, monoubiquitination, K48-linked ubiquitination,
           K63-linked polyubiquitination]
    enzyme: [E3 ligase, ubiquitin ligase, E3 ubiquitin ligase]
    adds: ["{adds|transfers|attaches|conjugates} {ubiquitin|ubiquitin chains|K63-linked ubiquitin chains} to"]
  acetylates:
    type: Catalysis_of_acetylation
    verbs: [acetylate]
    noun: [acetylation]
    enzyme: [acetyltransferase, lysine acetyltransferase]
    adds: ["{adds|transfers|attaches} {an acetyl group|acetyl groups} to"]
  methylates:
    type: Catalysis_of_methylation
    verbs: [methylate, methylate, methylate, monomethylate, dimethylate, trimethylate]
    noun: [methylation, methylation, monomethylation, dimethylation, trimethylation, arginine methylation]
    enzyme: [methyltransferase, arginine methyltransferase, lysine methyltransferase]
    adds: ["{adds|transfers|attaches} {a methyl group|methyl groups} to"]
  modifies:
    type: Catalysis_of_posttranslational_modification
    verbs: [deubiquitinate, deubiquitinate, deubiquitylate, deacetylate, deacetylate, demethylate, sumoylate, SUMOylate,
            desumoylate, neddylate, deneddylate, palmitoylate, depalmitoylate, hydroxylate, glycosylate, O-GlcNAcylate,
            citrullinate, ADP-ribosylate, PARylate, farnesylate, myristoylate, succinylate, desuccinylate, ISGylate,
            sulfate, prenylate, lactylate, fucosylate]
    noun: [deubiquitination, deubiquitylation, deacetylation, demethylation, sumoylation, SUMOylation, deSUMOylation,
           neddylation, palmitoylation, hydroxylation, glycosylation, O-GlcNAcylation, citrullination, ADP-ribosylation]
    enzyme: [deubiquitinase, deubiquitinating enzyme, deacetylase, demethylase, SUMO ligase, SUMO protease, hydroxylase,
             palmitoyltransferase, glycosyltransferase]
    adds: ["{removes|cleaves|strips} {ubiquitin|ubiquitin chains|an acetyl group|acetyl groups|methyl groups|SUMO} from",
           "{adds|attaches|conjugates} {SUMO|palmitate|a hydroxyl group|sugars} to"]

words:
  start: ["", "", "", "", "", "", "We {show|found|report|demonstrate} that ", "These {results|data} {show|indicate} that ",
          "{Thus|Moreover|Here|Finally|In turn|Importantly}, ", "In <place>, ", "{Upon|After|During} <event>, "]
  end: ["", "", "", "", " in <place>", " in <place>", " {in vitro|in vivo}", " {during|after|upon|in response to} <event>",
        " to {promote|limit|control|drive|suppress} <process>", ", {thereby |}{promoting|limiting|blocking} <process>"]
  place: [the nucleus, the cytoplasm, macrophages, T cells, neurons, the liver, tumor cells, breast cancer cells, fibroblasts,
          the intestine, endothelial cells, mitochondria, skeletal muscle, mice, stem cells]
  event: [DNA damage, hypoxia, mitosis, starvation, viral infection, oxidative stress, S phase, differentiation]
  process: [apoptosis, autophagy, tumor growth, cell migration, inflammation, DNA repair, cell proliferation, ferroptosis]
  how: ["", "", "", "", "", "{directly|strongly|potently|rapidly|specifically|also|selectively|markedly|efficiently} "]
  kind: [a transcription factor, a zinc finger protein, a scaffold protein, an adaptor protein, a tumor suppressor, a helicase,
         a nuclear protein, a mitochondrial enzyme, a small GTPase, a membrane receptor, a cytokine, a chaperone,
         an RNA-binding protein, a conserved protein]
  the: ["", "", "", "", "", "the {transcription factor|adaptor|tumor suppressor|receptor|cytokine|scaffold protein} "]
  level: ["[B]", "[B]", "[B]", "[B] {expression|activity|levels|transcription|mRNA|signaling|secretion|production|protein levels}",
          "the {expression|activity|transcription|level|abundance|secretion|synthesis|catalytic activity} of [B]"]
  residue: ["{Ser|Thr|Tyr|Lys|Ser-|Thr-|Tyr-|serine |threonine |tyrosine |lysine |S|T|Y|K}{9|15|37|90|118|216|308|473|705|951}"]
  site: ["", "", "", " {at|on} <residue>", " {at|on} <residue> and <residue>"]
  name: ["[B]", "[B]", "{purified|recombinant|endogenous|full-length|human|wild-type} [B]",
         "the {C-terminal tail|N terminus|regulatory domain|cytoplasmic domain|activation loop} of [B]"]
  loss: ["{knockdown|depletion|silencing|deletion|loss|ablation|knockout|inhibition|inactivation|deficiency|blockade} of [A]",
         "[A] {knockdown|depletion|silencing|deletion|loss|ablation|knockout|inhibition|deficiency|siRNA|shRNA}",
         "{silencing|depleting|deleting|inhibiting|knocking down|knocking out|blocking} [A]",
         "{siRNA against|an inhibitor of|the absence of|dominant-negative} [A]"]
  gain: ["{overexpression|ectopic expression|forced expression|activation} of [A]", "[A] {overexpression|treatment}"]
  lacking: ["{cells|mice|neurons|macrophages} {lacking|deficient in|depleted of|without} [A]",
            "[A]-{deficient|null|knockout|depleted|silenced} {cells|mice|T cells|fibroblasts}"]
  decay: [degradation, proteasomal degradation, lysosomal degradation, turnover, destruction, proteolysis]
  drug: [rapamycin, imatinib, cisplatin, metformin, dexamethasone, doxorubicin, wortmannin, nutlin-3, resveratrol, aspirin]
  not: ["{did|does} not", "{failed|fails} to", cannot, "{was|is} unable to"]

patterns:
  - for: [binds, increases, decreases, regulates, phosphorylates, dephosphorylates, ubiquitinates, acetylates, methylates, modifies]
    "<the>[A] <how>{<does>|<does>|<done>} <the>[B]": A = B
    "[A] {can|is known to|was found to} <do> [B]": A = B
    "[A] <how><does> {both |}[B] and [C]": A = B; A = C
    "{both |}[A] and [C] <do> [B]": A = B; C = B
    "[A] {<does>|<done>} {several proteins, including |}[B], [C]{,|} and [D]": A = B; A = C; A = D
    "[A] {promotes|limits|controls} <process> {by|through} <doing> [B]": A = B
    "by <doing> [B], [A] {promotes|limits|controls} <process>": A = B
    "the ability of [A] to <do> [B] is {required|needed|essential} for <process>": A = B
    "{we identified [A] as <kind> that|[A] is <kind> that} <how><does> [B]": A = B
    "{unlike|in contrast to|together with its partner, but unlike} [C], [A] <how><does> [B]": A = B
    "[A], <kind>, <how><does> [B]": A = B
    "[A], which <does> [B], is {required|needed|essential} for <process>": A = B
    "[A] <does> [B], which {in turn |then |}<does2> [C]": A = B; B =2 C
    "[A] <does> [B]{, whereas|, while|, and| and|;} [C] <does2> [D]": A = B; C =2 D
    "[A] <does> [B]{, whereas|, while|, but} [C] <does2> it": A = B; C =2 B
    "[A] {binds|binds to|interacts with|associates with} and <does> [B]": A binds B; A = B
    "[A] {binds|binds to|interacts with|associates with} [B] and <does> it": A binds B; A = B
    "[A] <does> [B]{,|} but not [C]": A = B
    "[A]{, but not [C],|, unlike [C],} <does> [B]": A = B
    "[A] <does> [B] {independently of [C]|in a [C]-independent manner}": A = B
    "{[A] <not> <do> [B]|neither [A] nor [C] <done> [B]|<drug> <done> [A] and [B]}": ""
    "{no <noun> of [B] by [A] was {detected|observed}|[A] <done> neither [B] nor [C]}": ""
  - for: [binds]
    "[A] <how>{binds|binds to|bound|bound to|physically interacts with} <the>[B]": A = B
    "[A] forms {a complex|a stable complex|a heterodimer|heterodimers} with [B]": A = B
    "[A] {forms complexes|heterodimerizes|interacts} with [B] and [C]": A = B; A = C
    "[A] and [B] {interact|form a complex|bind each other|associate|form a heterodimer|assemble into a complex}": A = B
    "[A] is {a binding partner of|an interactor of|a ligand for|a ligand of|the receptor for|a receptor for|bound by} [B]": A = B
    "{the [A]{-|/|:}[B] {complex|heterodimer|interaction}|a complex {of|containing} [A] and [B]} {promotes|limits} <process>": A = B
    "{the [A]-{binding|interacting|associated} protein [B]|[B], a [A]-{binding|interacting} protein,} {promotes|limits} <process>": A = B
    "[A], [B] and [C] form a {ternary |trimeric |}complex": A = B; A = C; B = C
    "[A] binds [B]{, and|, whereas|, while} [C] binds [D]": A = B; C = D
    "the <noun> {of [A] with|between [A] and} [B] is {required|needed|essential} for <process>": A = B
  - for: [increases, decreases, regulates]
    "[A] <how>{<does>|<done>} <level>": A = B
    "<level> {is|was} <how><done> by [A]": A = B
    "[A] {is|acts as|functions as} a <agent> of <level>": A = B
    "{<noun> of [B] by [A]|[A]-{mediated|dependent|induced} <noun> of [B]} {promotes|limits|is required for} <process>": A = B
    "<gain> <how>{<does>|<done>} <level>": A = B
    "{[B] is <done> by [A] and [C]|the <agent>s [A] and [C] <do> [B]}": A = B; C = B
    "[A], a <agent> of [B], {promotes|limits} <process>": A = B
  - for: [increases, decreases]
    "<loss> <how><done> <level>": A - B
    "<loss> <how><does> <level>": A - B
    "<loss> {leads to|led to|results in|resulted in|caused} <result> [B]": A - B
    "[B] {levels |expression |activity |}<change> {in <lacking>|{after|upon} <loss>|when [A] was {depleted|silenced|deleted}}": A - B
    "<lacking> {express|produce|have|show|contain|secrete} <more> [B]": A - B
    "[B] {levels |expression |}<change> {{after|upon} <gain>|when [A] was overexpressed}": A = B
    "{<gain>|[A]} {leads to|led to|results in|caused} <result> [B]": A = B
  - for: [decreases]
    "[A] {promotes|induces|accelerates|triggers|mediates|enhances|drives} {the <decay> of [B]|[B] <decay>}": A = B
    "{[A] {targets|marks} [B] for <decay>|[B] is {targeted|marked} for <decay> by [A]}": A = B
    "[A] {prevents|inhibits|blocks|reduces|slows} {the <decay> of [B]|[B] <decay>}": A - B
    "[A] {{protects|shields|rescues} [B] from <decay>|{enhances|increases|prolongs} the {stability|half-life} of [B]}": A - B
    "[A] {reduces|decreases|shortens} the {stability|half-life} of [B]": A = B
    "[A] {drives|is required for|is essential for|is needed for} {[B] expression|the {expression|activation} of [B]}": A - B
    "{[A] {controls|controlled} <level>|[B] is a {direct|transcriptional|downstream} target {gene |}of [A]}": A regulates B
    "[A]-{induced|stimulated|driven} {[B] {expression|activation}|{expression|activation} of [B]} promotes <process>": A - B
    "<loss> {stabilized|stabilizes|prolonged the half-life of|prevented the <decay> of} [B]": A = B
    "[A] binds [B] and {targets it for|promotes its} <decay>": A binds B; A = B
  - for: [phosphorylates, dephosphorylates, ubiquitinates, acetylates, methylates, modifies]
    "{|the <enzyme> }[A] <how>{<does>|<done>} <name><site>": A = B
    "<name> {is|was|can be} <how><done><site> by {|the <enzyme> }[A]": A = B
    "{<residue> {of|in} [B]|[B] <residue>} {is|was} <how><done> by [A]": A = B
    "[B] is <done> by {both |}[A] and [C]{|, but not by [D]}": A = B; C = B
    "{[A] <noun> of [B]<site>|[B] {<residue> |}<noun> by [A]|[A]-<done> [B]} {promotes|limits|is required for} <process>": A = B
    "{we {mapped|identified} the [A] <noun> site{|s} {in|on|of} [B]|[A] is responsible for the <noun> of [B]<site>}": A = B
    "{[A] activates [B] by <doing> it|[B] is activated {by|through} <noun><site> by [A]}": A = B; A increases B
    "{[A] inhibits [B] by <doing> it|[B] is inactivated {by|through} <noun><site> by [A]}": A = B; A decreases B
    "{[A] and [B] {were|are} <done><site>|<noun> of [A] and [B] {was measured|increased}|[A] <residue> <noun> preceded that of [B]}": ""
    "[B] is a {|direct |novel }{substrate|target} {of|for} the <enzyme> [A]": A = B
    "{[B] is a {|direct }<noun> {target|substrate} of [A]|[A] is {a|the} <enzyme> {for|that targets} [B]}": A = B
    "{<noun> of [B]<site> by [A]|[A]-{mediated|catalyzed} {<noun> of [B]|[B] <noun>}} {promotes|limits|is required for} <process>": A = B
    "[A] {catalyzes|mediates|carries out} {the <noun> of [B]|[B] <noun>}<site>": A = B
    "[A]{|, a <enzyme>,} {<adds>|<does>} [B]": A = B
    "[A] <does> {and {activates|stabilizes} [B]|[B] and {thereby |}{activates|stabilizes} it}": A = B; A increases B
    "[A] <does> {and {inhibits|inactivates|destabilizes} [B]|[B] and {targets it for|promotes its} <decay>}": A = B; A decreases B
  - for: [binds]
    "[A] and [B] {are expressed|were measured|are abundant|were upregulated|are mutated|were reduced}": ""
    "{<drug> {inhibited|induced|increased|reduced} [A] and [B]|[A] had no effect on [B]|[B] expression is independent of [A]}": ""
