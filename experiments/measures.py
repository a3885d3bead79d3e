"""The columns of a stored run that a table can show, with their headings."""

SCORES = {
    "accuracy": "Accuracy, %",
    "nmi": "NMI, %",
    "ami": "AMI, %",
    "ari": "ARI, %",
    "boundary_f1": "Boundary F1, %",
    "covering": "Covering, %",
    "edit": "Edit score, %",
    "f1_10": "F1@10, %",
    "f1_25": "F1@25, %",
    "f1_50": "F1@50, %",
}
# Of these, more is not better.
MEASURES = SCORES | {
    "states": "States found",
    "iterations": "Iterations",
    "seconds": "CPU seconds per fit, on one thread",
}
