package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// cpuOf is the time for which a process has run, in user and kernel mode; zero if /proc does not say.
func cpuOf(pid int) time.Duration {
	const userField, kernelField, tick = 11, 12, 10 * time.Millisecond // counted from the field after the name
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))          // describeMachine has found /proc
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) <= kernelField {
		return 0
	}
	user, _ := strconv.Atoi(fields[userField]) // digits
	kernel, _ := strconv.Atoi(fields[kernelField])
	return time.Duration(user+kernel) * tick
}

func ownCPU() time.Duration { return cpuOf(os.Getpid()) }
