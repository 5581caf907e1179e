_base_ = [
    '../_base_/models/seenet_paper.py',
    '../_base_/models/pwcnet.py',
    '../_base_/datasets/kth.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=20, size=128, channels=1, flow=_base_.pwcnet, flow_scale=8.0)
_weight = 1 * 128**2  # λ2 and λ4, of errors that are summed over the pixels
train_cfg = dict(
    weights=dict(
        content_reconstruction=_weight,
        motion_reconstruction=2 * _weight,
        flow_reconstruction=2 * _weight,
    )
)
train_dataloader = dict(batch_size=2, dataset=dict(balance=False, pipeline=[]))
