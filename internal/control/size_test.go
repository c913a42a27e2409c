package control_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/inventory"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
)

const lambdaAnswerLimit = 6 << 20

func longName(i int) string { return fmt.Sprintf("g%04d%s", i, strings.Repeat("x", 250)) }

// largestRig has the records of as many lone groups as an install takes, with the longest names, and a long answer to the order "stop".
func largestRig(t *testing.T) rig {
	r := freshRig(t)
	r.Gateway.StartOutage("roller", r.Scenario.RunFor)
	table, reason := r.table(), strings.Repeat("why ", 300)
	for i := range inventory.MaxGroups {
		name := longName(i)
		record := rollout.Record{
			Name: name, Subject: directive.Subject{Groups: []string{name}, Policy: "prod"}, Phase: rollout.Blocked, Why: fleet.Problem{Reason: reason},
			Receipts: []rollout.Receipt{{ID: "stop", State: rollout.Refused, Reason: reason}},
			Running:  []rollout.RunningImage{{ID: old}},
		}
		if err := store.Save(t.Context(), table, &store.Record[rollout.Record]{Key: store.Key{Partition: store.StatePartition, Sort: "workload#" + name}, Value: record}); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func askWithinLimit[T any](r rig, request string) (answer T) {
	r.t.Helper()
	payload := ask[json.RawMessage](r, "%s", request)
	if err := json.Unmarshal(payload, &answer); err != nil || len(payload) > lambdaAnswerLimit {
		r.t.Fatalf("%s: an answer of %d bytes, %v", request, len(payload), err)
	}
	return answer
}

func TestEveryRequestWorksForTheLargestFleet(t *testing.T) {
	r := largestRig(t)
	for _, fields := range []string{
		`"action":"pause","all":true,"id":"hold"`, `"action":"pause","all":true,"id":"hold"`, `"action":"bypass","policies":["prod"],"for":"1h"`,
		`"action":"cancel","all":true,"id":"stop"`, `"action":"quarantine","image":"` + old + `"`,
	} {
		same(t, fields, len(askWithinLimit[api.Change](r, `{"reason":"drill",`+fields+`}`).Workloads), inventory.MaxGroups)
	}
	stored, err := r.table().Orders(t.Context())
	ordered := map[string]bool{}
	for _, order := range stored.Orders {
		for _, name := range order.Workloads {
			ordered[name] = true
		}
	}
	same(t, fmt.Sprint("workloads ordered, ", err), len(ordered), inventory.MaxGroups)

	status := askWithinLimit[api.Status](r, `{"action":"status","id":"stop"}`)
	same(t, "outcomes", len(status.Request.Outcomes), inventory.MaxGroups)
	same(t, "the first is paused", status.Workloads[0].Paused, true)
	last := longName(inventory.MaxGroups - 1)
	entries := askWithinLimit[api.History](r, `{"action":"history","id":"stop","workloads":["`+last+`"]}`).Entries
	same(t, "the request's workloads", len(entries[0].Workloads), inventory.MaxGroups)
}

func TestPausesByNameThatWouldOverfillTheirRecordAreRefused(t *testing.T) {
	r := largestRig(t)
	pause := func(batch int) string {
		var names []string
		for i := range 240 {
			names = append(names, longName(batch*240+i))
		}
		return `{"action":"pause","reason":"drill","groups":["` + strings.Join(names, `","`) + `"]}`
	}
	for batch := range 5 {
		ask[api.Change](r, "%s", pause(batch))
	}
	fails[*api.RefusedError](r, pause(5), "by policy")
	r.change("pause", `"all":true`)
}
