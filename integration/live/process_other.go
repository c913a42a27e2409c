//go:build !unix

package main

import "os/exec"

func leaveProcessGroup(*exec.Cmd) {}
