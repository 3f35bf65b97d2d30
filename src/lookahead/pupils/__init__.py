"""Models of how pupils answer and learn, behind one protocol."""
