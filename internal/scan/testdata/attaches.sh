#!/bin/bash
set -e
aws ec2 attach-volume --volume-id vol-0aaaaaaaaaaaaaaaa
