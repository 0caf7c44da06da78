"""Who phosphorylates, binds, raises or lowers whom: flat statements, and the network that they make."""

from bioevent.interactions.rows import edge_rows, statement_rows

__all__ = ["edge_rows", "statement_rows"]
