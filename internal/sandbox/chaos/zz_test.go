package chaos_test

import (
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/sandbox/chaos"
)

func TestMine(t *testing.T) {
	n := 0
	for s := *from; n < *seeds; s++ {
		p := chaos.Generate(s)
		if *long { p = chaos.GenerateLong(s) }
		x := p.Text()
		if !strings.Contains(x, "keep_capacity") && !strings.Contains(x, "overrides") && !strings.Contains(x, "except") { continue }
		n++
		for _, v := range play(p, nil) { t.Errorf("seed %d: %v", s, v); break }
	}
}
