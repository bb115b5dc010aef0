"""Arrays and moves in, typed results out. No Django, no hardware, no clock.

Pictures are BGR. Places are pixels of the upright picture, x to the right and y down from its top-left corner.
"""
