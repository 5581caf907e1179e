# The optimiser of every recipe that is tuned for short budgets.
optim_wrapper = dict(
    optimizer=dict(type='Muon', lr=3e-3, weight_decay=0.05), clip_grad=dict(max_norm=1.0)
)
# Each stage starts these anew: a short warm-up, then down to almost nothing at its end.
param_scheduler = [
    dict(type='LinearLR', start_factor=0.1, end=20),
    dict(type='LinearLR', start_factor=1.0, end_factor=0.02, begin=20),
]
train_cfg = dict(type='StagedTrainLoop')
