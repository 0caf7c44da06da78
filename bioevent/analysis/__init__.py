"""What is in a corpus, and why events are lost or missed."""
