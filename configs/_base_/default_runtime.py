default_scope = 'mmvidpred'
runner_type = 'mmvidpred.VideoRunner'
model_wrapper_cfg = dict(type='mmvidpred.PassiveWrapper')

default_hooks = dict(
    logger=dict(type='LoggerHook', interval=50, log_metric_by_epoch=False),
    checkpoint=dict(type='CheckpointHook', by_epoch=False, interval=500, max_keep_ckpts=3),
    progress=dict(type='StageProgressHook'),
    freeze=dict(type='FreezeHook'),
    best=dict(type='BestWeightsHook'),
    preview=dict(type='PreviewHook', interval=1000),
    weight_file=dict(type='WeightFileHook'),
)
log_processor = dict(type='StageLogProcessor')
# For TensorBoard, add dict(type='TensorboardVisBackend').
visualizer = dict(type='VideoVisualizer', vis_backends=[dict(type='LocalVisBackend')])

# Without a GPU the backend is gloo. A rank that stays silent for `timeout` seconds ends the job.
env_cfg = dict(dist_cfg=dict(backend='nccl', timeout=1800), mp_cfg=dict(opencv_num_threads=0))
randomness = dict(seed=0)
load_from = None
resume = False
