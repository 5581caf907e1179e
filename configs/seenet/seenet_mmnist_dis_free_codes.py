# SEE-Net with no tracker, whose motion codes are plain convolutional features, and whose shuffle
# critic judges the forecast, as in the paper. That makes it the model to ablate. It predicts far
# worse than seenet_mmnist_dis_no_layers.
_base_ = './seenet_mmnist_dis_no_layers.py'

model = dict(
    motion_encoder=dict(
        type='PatchEncoder',
        widths=[48],
        code_channels=16,
        patch_size=8,
        dilations=[],
        normalize=True,
    ),
    tracer=None,
    motion_decoder=dict(type='PatchDecoder', width=32),
    lstm=dict(type='ConvLSTMForecaster', widths=[32], residual=True),
    generator=dict(_delete_=True, type='WarpingGenerator', dilations=[2]),
    latent_loss=dict(type='CodeLoss'),
    accumulate=True,
    shuffled='predicted',
)
train_cfg = dict(weights=dict(latent=0.02))
