// The gate function holds each new instance until its boot has been judged.
package main

import (
	"github.com/amiroll/amiroll/internal/gate"
	"github.com/amiroll/amiroll/internal/lambdamain"
)

func main() { lambdamain.Start("gate", gate.New) }
