# The subset benchmark: 23 KTH videos, with no person in two splits. It has 119 test clips.
_base_ = './kth.py'

train_dataloader = dict(
    dataset=dict(
        videos=[
            'person01_boxing_d1',
            'person01_handclapping_d1',
            'person01_handclapping_d2',
            'person01_handclapping_d4',
            'person01_jogging_d1',
            'person01_running_d2',
            'person07_handwaving_d1',
            'person07_running_d3',
            'person07_walking_d1',
            'person07_walking_d3',
            'person11_boxing_d4',
            'person14_handclapping_d3',
        ]
    )
)
val_dataloader = dict(
    dataset=dict(videos=['person02_jogging_d2', 'person04_walking_d4', 'person10_handclapping_d4'])
)
test_dataloader = dict(
    dataset=dict(
        videos=[
            'person15_boxing_d1',
            'person15_handclapping_d1',
            'person15_handwaving_d1',
            'person15_jogging_d1',
            'person15_jogging_d3',
            'person15_running_d1',
            'person15_walking_d1',
            'person22_handwaving_d1',
        ]
    )
)
