import pytest
import torch
import yaml
from support import ROOT

from mmvidpred import config_path
from mmvidpred.config import datasets_of, load_config
from mmvidpred.engine.schedule import plan_stages
from mmvidpred.models.spec import model_spec
from mmvidpred.registry import DATASETS, MODELS, TRANSFORMS

CONFIGS = sorted(ROOT.glob('configs/[!_]*/*.py'))


@pytest.mark.parametrize('path', CONFIGS, ids=lambda path: path.stem)
def test_every_config_builds_and_its_stages_fit(path):
    assert config_path(path.stem) == str(path)
    cfg = load_config(path)
    with torch.device('meta'):
        model = MODELS.build(model_spec(cfg.model))
    for dataset in datasets_of(cfg).values():
        assert DATASETS.get(dataset['type'])
        assert all(TRANSFORMS.build(transform) for transform in dataset.get('pipeline', ()))
    if loop := cfg.get('train_cfg'):
        plan = loop.order, loop.stages, loop.updates, loop.get('weights', {})
        stages = plan_stages(model, *plan, cfg.optim_wrapper, cfg.get('param_scheduler', ()), None)
        trained = {part for stage in stages for part in stage.parts}
        assert trained == {name.split('.')[0] for name, _ in model.named_parameters()} - {'flow'}


def test_one_setting_reaches_the_model_and_every_split():
    cfg = load_config('seenet_videos', {'clip.size': (64, 96), 'clip.context': 5}, 'mine')
    for user in (cfg.model, *datasets_of(cfg).values()):
        assert (user['size'], user['context']) == ((64, 96), 5)
    assert {dataset['data_root'] for dataset in datasets_of(cfg).values()} == {'mine'}
    cfg = load_config('seenet_kth', {'model.flow.checkpoint': 'pwc.pth'})
    assert cfg.train_dataloader.dataset.flow == dict(type='PWCNet', checkpoint='pwc.pth')


def test_subset_splits_share_no_person():
    splits = datasets_of(load_config('msnet_kth_subset')).values()
    persons = [{name[6:8] for name in dataset['videos']} for dataset in splits]
    assert persons == [{'01', '07', '11', '14'}, {'02', '04', '10'}, {'15', '22'}]


def test_metafiles_list_every_config():
    listed = []
    for name in yaml.safe_load((ROOT / 'model-index.yml').read_bytes())['Import']:
        metafile = yaml.safe_load((ROOT / name).read_bytes())
        (collection,) = metafile['Collections']
        assert (ROOT / collection['README']).is_file()
        for model in metafile['Models']:
            assert model['In Collection'] == collection['Name']
            assert model['Config'].endswith(f'/{model["Name"]}.py')
            listed.append(ROOT / model['Config'])
    assert sorted(listed) == CONFIGS
