package inventory_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/store"
)

// cached is the text of everything in the table's cache.
func (a *account) cached() string {
	var bodies []string
	for _, item := range a.table.Items(store.CachePartition) {
		bodies = append(bodies, item["body"].(*types.AttributeValueMemberS).Value)
	}
	return strings.Join(bodies, "\n")
}

// shop is an account of settled, selected stacks, each with one group of ten instances.
func shop(tb testing.TB, size int) *account {
	a := newAccount(tb)
	template := strings.NewReplacer("MinSize: 2", "MinSize: 10", "MaxSize: 4", "MaxSize: 20").Replace(webStack)
	for i := range size {
		a.seed(stacks.Spec{Name: fmt.Sprintf("web-%04d", i), Template: template, Tags: texts{"team": "shop"}})
	}
	a.selecting(`"tags": {"team": "shop"}`)
	a.world.Sleep(time.Hour)
	return a
}

func listings(stacks, groups, instances int) map[string]int {
	return map[string]int{"cloudformation:DescribeStacks": stacks, "autoscaling:DescribeAutoScalingGroups": groups, "ec2:DescribeInstances": instances}
}

func TestASurveyThatFindsNothingNewOnlyListsTheFleet(t *testing.T) {
	a := shop(t, 200)
	first := a.survey()
	equal(t, len(first.Workloads), 200)
	a.world.Sleep(5 * time.Minute)
	want := listings(2, 2, 2)
	equal(t, a.calls(func() { equal(t, a.survey(), first) }), want)

	a.coldStart()
	want["dynamodb:Query"] = 1
	equal(t, a.calls(func() { equal(t, a.survey(), first) }), want)
}

func TestInstancesAreListedOnEitherSideOfEC2sLimitOnFilters(t *testing.T) {
	a := newAccount(t)
	launch := a.launching("resolve:ssm:" + alias)
	a.selecting(`"tags": {"team": "shop"}`)
	for size := 1; size <= 202; size++ {
		a.seedGroup(compute.GroupSpec{Name: fmt.Sprint("web-", size), Launch: launch, Tags: texts{"team": "shop"}})
		if size > 190 {
			equal(t, a.survey().Workloads[size-1].Members[0].Instances[0].Image, oldImage)
		}
	}
}

func TestALookCostsThreeCallsWhateverTheFleet(t *testing.T) {
	a := shop(t, 20)
	w := a.survey().Workloads[7]
	want := listings(1, 1, 1)
	equal(t, a.calls(func() { a.look(w) }), want)

	a.coldStart()
	want["dynamodb:GetItem"] = 3
	equal(t, a.calls(func() { a.look(w) }), want)
}

func TestUnselectedStacksAreIndexedOnlyForAnUnaccountedTemplate(t *testing.T) {
	a := shop(t, 5)
	a.group("api", a.launching("resolve:ssm:"+alias))
	reads := func() []int {
		made := a.calls(func() { a.survey() })
		return []int{made["cloudformation:ListStackResources"], made["cloudformation:GetTemplate"]}
	}
	a.selecting(`"stacks": ["web-0001"]`)
	equal(t, reads(), []int{1, 1})
	a.selecting(`"stacks": ["web-0001"], "groups": ["api"]`)
	equal(t, reads(), []int{4, 0})
	equal(t, reads(), []int{0, 0})
}

func TestAnUpdatedStackIsReadAgainAndThenOnceMore(t *testing.T) {
	a := shop(t, 1)
	a.survey()
	templateReads := func() int { return a.calls(func() { a.survey() })["cloudformation:GetTemplate"] }
	rolling := webStack + "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 1}}\n"
	a.check(a.stacks.Apply("web-0000", stacks.Change{Template: rolling}))
	atRest := a.cached()
	equal(t, templateReads(), 0)
	equal(t, a.cached(), atRest)

	a.world.Sleep(6 * time.Hour)
	equal(t, []int{templateReads(), templateReads()}, []int{1, 0})
	a.world.Sleep(5 * time.Minute)
	equal(t, templateReads(), 1)
	a.world.Sleep(5 * time.Minute)
	equal(t, templateReads(), 0)
	equal(t, a.workload("web-0000").Members[0].RolledBy, fleet.ByRollingUpdate)
}

func TestAnExpiredEntryIsReadAgainAndReplaced(t *testing.T) {
	a := shop(t, 1)
	a.survey()
	a.world.Sleep(40 * 24 * time.Hour)
	equal(t, a.calls(func() { a.survey() })["cloudformation:GetTemplate"], 1)
	a.coldStart()
	equal(t, a.calls(func() { a.survey() })["cloudformation:GetTemplate"], 0)
}

func TestAReadOnlyReaderWritesNothing(t *testing.T) {
	a := shop(t, 1)
	a.reader.SaveCache = false
	a.look(a.survey().Workloads[0])
	equal(t, a.cached(), "")
	equal(t, a.calls(func() { a.survey() }), listings(1, 1, 1))
}

func TestASurveyShortOfTimeKeepsItsPlaceAcrossColdStarts(t *testing.T) {
	build := func() *account {
		a := shop(t, 20)
		a.stack("images", templateOnly)
		a.group("api", a.templateOf("images", "$Latest"))
		a.group("pinned", a.launching("resolve:ssm:"+pin))
		a.group("unselected", a.launching("resolve:ssm:"+pin))
		a.policies(`{"select": {"tags": {"team": "shop"}}}`, `{"select": {"groups": ["api", "pinned"]}}`)
		return a
	}
	want, a := build().survey(), build()
	for passes := 1; ; passes++ {
		a.coldStart()
		found, err := a.reader.Survey(t.Context(), a.set, a.world.Now().Add(time.Second))
		a.check(err)
		equal(t, found.Problems, nil)
		for _, w := range found.Workloads {
			equal(t, w, want.Workloads[slices.Index(namesOf(want), w.Name)])
		}
		if found.Complete {
			equal(t, namesOf(found), namesOf(want))
			equal(t, passes > 3, true)
			return
		}
		if passes == 20 {
			t.Fatal("the surveys make no progress")
		}
	}
}

// BenchmarkSurvey measures a survey that finds nothing new. Its time includes the sandbox's answers.
func BenchmarkSurvey(b *testing.B) {
	for _, size := range []int{1, 200, 2000} {
		b.Run(fmt.Sprint(size, " groups"), func(b *testing.B) {
			a := shop(b, size)
			a.survey()
			a.coldStart()
			before := liveHeap()
			kept := a.survey()
			held := liveHeap() - before
			calls := 0
			for _, count := range a.calls(func() { a.survey() }) {
				calls += count
			}
			for b.Loop() {
				a.survey()
			}
			b.ReportMetric(float64(calls), "calls/op")
			b.ReportMetric(held/1e6, "MB-held")
			runtime.KeepAlive(kept)
		})
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
