# What both methods change for moving digits. These keep their shape, so the effort goes to the
# two layers' paths, not to the motion code.
digits = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    tracker=dict(layers=2),
    path_lstm=dict(hidden=96),
    content_encoder=dict(widths=[32, 48]),
    motion_encoder=dict(widths=[32], code_channels=8),
    lstm=dict(widths=[16]),
    generator=dict(dilations=[1]),
    pixel_loss=dict(floor=0.1, patch=None),  # nearly the plain squared error, times ten
    targets=3,
)
