#!/bin/bash
set -e
export KEY=hunter2-in-user-data
aws elbv2 wait target-in-service --target-group-arn x
