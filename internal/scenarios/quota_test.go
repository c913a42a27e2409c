package scenarios

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

func TestASurveyLeavesParameterStoresQuotaToItsOtherUsers(t *testing.T) {
	const groups = 300
	text := "groups:\n"
	parameters := "parameters:\n"
	for i := range groups {
		text += fmt.Sprintf("  g%d: {image: 'resolve:ssm:/amiroll/pins/g%[1]d/golden.web', desired: 0, tags: {roll: all}}\n", i)
		parameters += fmt.Sprintf("  /amiroll/pins/g%d/golden.web: ami-old\n", i)
	}
	w := newWorld(t, text, parameters, "policies: {prod: {select: {tags: {roll: all}}, mode: observe}}")
	read := func() {
		_, _ = w.Gateway.Call(t.Context(), transport.Caller{Principal: sim.Outsider}, &ssm.GetParameterInput{Name: new(alias)}) // OverQuota counts a refusal
	}
	const neighbours, lasts = 20, 15 * time.Second
	for after := time.Duration(0); after < lasts; after += time.Second / neighbours {
		w.World.Go(after, read, nil)
	}
	before := w.calls("ssm:GetParameters")
	w.RunFor(time.Second)
	w.Functions["roller"].Send("", []byte(`{"trigger": "window"}`))
	w.RunFor(lasts)
	want(w, "the survey read every pin", w.calls("ssm:GetParameters")-before >= groups/10, true)
	want(w, "reads refused beside 20 a second of others'", w.Gateway.OverQuota, 0)

	for range 50 {
		w.World.Go(0, read, nil)
	}
	w.RunFor(time.Second)
	want(w, "refused of 50 reads at once", w.Gateway.OverQuota >= 10, true)
}
