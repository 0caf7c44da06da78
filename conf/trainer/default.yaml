accelerator: auto   # a CUDA GPU if there is one; or cpu, or gpu
devices: 1          # per node; more than one in all trains with DDP
num_nodes: 1
precision: auto     # float32, but bfloat16 LSTMs on a CPU that has it; or 32-true, bf16-mixed or 16-mixed
logger: csv         # or tensorboard
