"""What a map shows, in terms that need no rule set to draw."""


class Scene:
    pass
