import os


def X(name, default=0.0):
    return float(os.environ.get("X_" + name, default))
