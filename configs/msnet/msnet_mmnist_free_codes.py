# MSnet with no tracker, whose codes are plain convolutional features, as in the paper. Nothing
# but the critics keeps them apart, which makes it the model to ablate. It predicts far worse than
# msnet_mmnist_no_layers.
_base_ = './msnet_mmnist_no_layers.py'

model = dict(
    motion_encoder=dict(
        _delete_=True,
        type='PatchEncoder',
        widths=[32, 64],
        code_channels=4,
        patch_size=8,
        normalize=True,
    ),
    generator=dict(_delete_=True, type='WarpingGenerator', dilations=[2]),
    lstm=dict(type='ConvLSTMForecaster', widths=[32], residual=True),
    content_critic=dict(widths=[256, 256]),
    motion_critic=dict(widths=[256, 256]),
    latent_loss=dict(type='CodeLoss'),
)
train_cfg = dict(
    weights=dict(latent=0.02, content_adversarial=0.2, motion_adversarial=0.2),
    updates=dict(critics=dict(every=1), rehearse=dict(every=2)),
    stages=dict(reproduce=dict(iters=500), forecast=dict(iters=200), finetune=dict(iters=300)),
)
