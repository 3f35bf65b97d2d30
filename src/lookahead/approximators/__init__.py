"""Models of Q-functions, shared by both studies."""
