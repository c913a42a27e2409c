#!/bin/bash
set -e
echo ECS_CLUSTER=shop >> /etc/ecs/ecs.config
