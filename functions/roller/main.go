// The roller function moves each workload towards its target image, one pass at a time.
package main

import (
	"github.com/amiroll/amiroll/internal/lambdamain"
	"github.com/amiroll/amiroll/internal/roller"
)

func main() { lambdamain.Start("roller", roller.New) }
