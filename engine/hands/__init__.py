"""Seeing hands, in colour and in depth.

    reader = reader.HandReader(weights_folder)      weights.WeightsError, in plain words, if they are not there
    reader.read(picture, depth) -> Hand | None      one still, searched thoroughly; either argument may be None
    reader.version                                  names the model, for the record

One reader serves every kiosk, from any thread. A kiosk keeps a tracker of its own, tells it what to wait for, and
feeds it each frame (unmirrored or mirrored alike) with its time on a steady clock:

    tracker = tracker.Tracker(reader)
    tracker.await_wave()                            forgets the player; the state of a new tracker
    tracker.await_choice()
    tracker.await_throw(beat_at)                    call it as the countdown starts, so that the pumping is seen
    tracker.follow()                                waits for nothing, and stays with the player
    sight = tracker.see(picture, at, depth)

`sight.hand` is the player's hand if it is in view (see `types.Hand`). What was waited for comes once, after which
the tracker only follows:

    sight.waved     the hand that waved is now the player's. Without a wave, the nearest hand becomes so.
    sight.games     1, 2 or 3, by pose or fingers; `sight.leaning` is the number being shown. The caller times out.
    sight.throw     `move` is None when unclear; `image` is the hand alone, BGR, or None when unclear

A shape made on the beat is taken 0.1 s after it (rock: 0.2 s of stillness); one held since long before, 0.5 s
after the beat, as its owner may be about to change it. A throw is unclear at the first frame later than
`throws.WINDOW_S` after the beat: if frames stop coming, the caller times out. No frame is kept.
"""
