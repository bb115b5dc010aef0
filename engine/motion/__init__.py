"""Watches a table cheaply, on small pictures, whatever the game.

    stillness = Stillness(settle, region)
    glimpse = stillness.see(frame, at)        # every frame
    if stillness.came_to_rest(): ...          # once a rest: ask the detector, and land stillness.landing()
    sentry.see(glimpse); sentry.trouble       # a moved or covered camera

`Backdrop` remembers the table and finds hands over it, and `arrival` tells a thrown thing from a placed one.
"""
