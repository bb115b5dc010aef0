"""Draws dice on tables, for training, tests and the simulated camera. The same seed gives the same pixels.

The table is the plane z = 0, with x to the right, y away from the viewer and z up. One unit is the side of a die.

    rig = presets.felt(seed)                  # or craps, sic_bo; presets.controlled(...) is the paper's rig
    poses = layout.scattered(rig, [2, 3, 5], rng)                 # or layout.abreast(rig, faces, rng, rows=1)
    frame = rig.draw(poses, noise=rng)        # BGR; the backdrop and dice that have not moved are cached
    truths = rig.truth(poses)                 # each: face, x, y, size, pips, cocked, stacked, cut_off, covered

    pose = Pose.resting(5, x, y, turn)        # pose.Pose; rig.camera.on_table(0.5, 0.5) is the middle of the frame
    pose.moved(dx, dy, dz)                    # in the air, or on top of another die with dz=1
    pose.rolled(heading, angle)               # tipped `angle` radians towards `heading`, still touching the table
    hand.draw_hand(frame, x, y, size)         # in place: a palm `size` pixels wide, and its arm

    scene = scenes.random_scene(seed)         # any table, dice, light and camera: .picture, .dice, .faces, .fair
"""
