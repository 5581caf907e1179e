"""How ranks bring their results together."""

# mmengine's name for gathering through the process group, which gloo can do too. Its 'cpu' goes
# through files in ./.dist_test, a folder that nodes need not share.
THROUGH_THE_GROUP = 'gpu'
