# MMFlow's official PWC-Net weights: a URL, or the path of your copy.
pwcnet = dict(
    type='PWCNet',
    checkpoint='https://download.openmmlab.com/mmflow/pwcnet/pwcnet_ft_4x1_300k_sintel_final_384x768.pth',
)
