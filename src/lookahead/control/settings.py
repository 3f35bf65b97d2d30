from lookahead.schema import Section


class ApproximatorSettings(Section):
    pass
