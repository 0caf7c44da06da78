accelerator: auto   # a CUDA GPU if there is one; or cpu, or gpu
devices: 1          # per node; more than one in all trains with DDP
num_nodes: 1
precision: 32-true  # or bf16-mixed, or 16-mixed on older GPUs
logger: csv         # or tensorboard
