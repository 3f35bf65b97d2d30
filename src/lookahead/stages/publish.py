def run(out, **k):
    pass
