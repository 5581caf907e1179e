Import:
- configs/anyvideo/metafile.yml
- configs/seenet/metafile.yml
- configs/msnet/metafile.yml
- configs/drnet/metafile.yml
- configs/mcnet/metafile.yml
- configs/convlstm/metafile.yml
- configs/simvp/metafile.yml
- configs/baselines/metafile.yml
- configs/classifier/metafile.yml
