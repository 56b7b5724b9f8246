"""A quest for tests that only need one to exist, or to end soon."""

ONE_ROOM = '''
format = 1
title = "Short"
booster = { end = 4, every = 2 }
duckthulhu = { quack = 1, fatty = 4, lives = 3 }

[[rooms]]
title = "The Cellar"
map = """
@ @ . . D D
@ @ . . D D
@ @ . | . #
"""
'''
