package transport

import (
	"slices"
	"strings"
	"time"
)

// parameterReadsPerSecond is Parameter Store's default quota, which all of an account's callers share.
const parameterReadsPerSecond = 40

// overQuota counts a read of Parameter Store, unless the last second has had its share.
func (g *Gateway) overQuota(operation *Operation) bool {
	if !strings.HasPrefix(operation.Action, "ssm:GetParameter") {
		return false
	}
	now := g.world.Now()
	g.parameterReads = slices.DeleteFunc(g.parameterReads, func(at time.Time) bool { return now.Sub(at) >= time.Second })
	if len(g.parameterReads) >= parameterReadsPerSecond {
		g.OverQuota++
		return true
	}
	g.parameterReads = append(g.parameterReads, now)
	return false
}
