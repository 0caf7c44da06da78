"""Events: the trigger detector, the argument detector, and events as a graph over tokens."""
