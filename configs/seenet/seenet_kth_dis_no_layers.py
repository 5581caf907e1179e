# With DIS flow, which needs no weights.
_base_ = './seenet_kth_no_layers.py'

model = dict(flow=dict(_delete_=True, type='DISFlow', finest_scale=1))
