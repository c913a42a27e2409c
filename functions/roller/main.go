// The roller function moves each workload towards its target image, one pass at a time.
package main

import (
	"runtime/debug"

	"github.com/amiroll/amiroll/internal/lambdamain"
	"github.com/amiroll/amiroll/internal/roller"
)

func main() {
	// A survey's memory is mostly the garbage of decoding EC2's answers, so it is collected twice as often.
	debug.SetGCPercent(50)
	lambdamain.Start("roller", roller.New)
}
