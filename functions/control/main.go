// The control function takes operators' requests.
package main

import (
	"github.com/amiroll/amiroll/internal/control"
	"github.com/amiroll/amiroll/internal/lambdamain"
)

func main() { lambdamain.Start("control", control.New) }
