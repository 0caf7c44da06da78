accelerator: auto   # a CUDA GPU if there is one; or cpu, or gpu
devices: 1          # per node; more than one in all trains with DDP
num_nodes: 1
precision: auto     # float32, but partly bfloat16 on a CPU that has it; or 32-true, bf16-mixed or 16-mixed
logger: csv         # or tensorboard, wandb, mlflow, or a Lightning logger's class by its full name
logger_options: null      # arguments for that class, as in {project: events}
fast_dev_run: false       # true, or a number of batches: try every step on a few documents, and keep nothing
limit_train_batches: 1.0  # in each epoch of each network: a share, or a whole number of batches
