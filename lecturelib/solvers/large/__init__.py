"""Extensions of the textbook methods for large or ill-conditioned problems."""
