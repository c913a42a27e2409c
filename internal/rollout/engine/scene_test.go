package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
	"github.com/amiroll/amiroll/internal/window"
)

const (
	imageA = "ami-0aaaaaaaaaaaaaaaa"
	imageB = "ami-0bbbbbbbbbbbbbbbb"
	imageC = "ami-0cccccccccccccccc"
	alias  = "/golden/web"
	borrow = "/amiroll/pins/web/borrowed/golden.web"
	ownPin = "/amiroll/pins/web/golden.web"
	group  = "web-Group"
)

var (
	tuesday = time.Date(2027, 1, 5, 9, 0, 0, 0, time.UTC)
	sunday  = time.Date(2027, 1, 10, 2, 0, 0, 0, time.UTC)
)

// scene is one stack with two instances on A, its hook attached, and its alias on B since Tuesday.
// The window has just opened.
type scene struct {
	t *testing.T
	*rollout.View
	record *rollout.Record
	others []*rollout.Record
}

func newScene(t *testing.T) *scene {
	t.Helper()
	rules, err := policy.Decode("prod", []byte(`{"select": {"stacks": ["web"]}, "windows": [{"cron": "0 2 ? * SUN *", "duration": "4h"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	image := func(id string, created time.Time) fleet.Image {
		return fleet.Image{ID: id, State: "available", Architecture: "x86_64", Created: created}
	}
	s := &scene{t: t, record: &rollout.Record{}, View: &rollout.View{
		Now: tuesday.Add(-time.Hour), Policy: rules,
		Workload: fleet.Workload{
			Name: "web", Policies: []string{"prod"},
			Stack: &fleet.Stack{ID: "arn:web", Name: "web", Status: "CREATE_COMPLETE"},
			Members: []fleet.Member{{
				Group: fleet.Group{Name: group, Capacity: fleet.Capacity{Min: 2, Max: 9, Desired: 2}},
				Path:  "Group", RolledBy: fleet.ByAmiroll,
				ImageRefs: []fleet.ImageRef{{Path: "Template", Binding: fleet.SSMParameter, Parameter: "Image", Key: alias, HomeKey: alias, Pin: borrow, Alias: alias}},
			}},
		},
		Values: map[string]string{}, ValueFaults: map[string]*fleet.Fault{}, Alarms: map[string]fleet.Alarm{},
		Images: map[string]fleet.Image{
			imageA: image(imageA, tuesday.AddDate(0, 0, -30)), imageB: image(imageB, tuesday), imageC: image(imageC, sunday),
		},
		Histories: map[string]trust.History{},
		Detail:    &rollout.Detail{Hooks: map[string][]fleet.Hook{}, Refreshes: map[string][]fleet.Refresh{}, Verdicts: map[string][]fleet.Verdict{}},
	}}
	s.launch(imageA)
	s.run(imageA, imageA)
	s.hook(fleet.Continue)
	s.publish(imageA)
	s.step()
	s.Now = tuesday
	s.publish(imageB)
	s.step()
	s.Now = sunday
	return s
}

func (s *scene) member() *fleet.Member { return &s.Workload.Members[0] }

func (s *scene) use() *fleet.ImageRef { return &s.member().ImageRefs[0] }

func (s *scene) after(d time.Duration) { s.Now = s.Now.Add(d) }

func (s *scene) publish(image string) {
	s.Values[alias] = image
	s.Histories[alias] = s.Histories[alias].Observe(image, s.Now)
}

func (s *scene) launch(image string) {
	s.use().Image = image
	s.Workload.Stack.Parameters = []fleet.StackParameter{{Name: "Image", Value: s.use().Key, Resolved: image}}
}

func (s *scene) onPin() {
	s.use().Key, s.use().HomeKey, s.use().Pin = ownPin, ownPin, ownPin
	s.Values[ownPin] = s.use().Image
	s.launch(s.use().Image)
}

func (s *scene) hook(defaultResult string) {
	s.Detail.Hooks[group] = []fleet.Hook{{Name: fleet.HookName, Launching: true, DefaultResult: defaultResult, Metadata: fleet.AttachedMark}}
}

// run puts instances in service. Those not on A were launched just now, and passed.
func (s *scene) run(images ...string) {
	s.member().Instances = nil
	for i, image := range images {
		instance := fleet.Instance{ID: fmt.Sprintf("i-%c%d", image[5], i), Image: image, State: "InService", Launched: tuesday.AddDate(0, 0, -9)}
		if image != imageA {
			instance.Launched = s.Now
			s.verdict(fleet.Verdict{Instance: instance.ID, Image: image, Outcome: fleet.Passed, Acceptable: true, Held: true})
		}
		s.member().Instances = append(s.member().Instances, instance)
	}
}

func (s *scene) verdict(v fleet.Verdict) {
	v.Launched, v.Decided = s.Now, s.Now.Add(2*time.Minute)
	s.Detail.Verdicts[group] = append([]fleet.Verdict{v}, s.Detail.Verdicts[group]...)
}

func (s *scene) badBoots(n int, blames bool) {
	for i := range n {
		s.verdict(fleet.Verdict{Instance: fmt.Sprint("i-bad", i), Image: imageB, Outcome: fleet.Failed, Reason: "a script failed", Held: true, Blames: blames})
	}
}

func (s *scene) changeSet(key, resolved string) {
	s.Detail.ChangeSet = &fleet.ChangeSet{
		Name: s.record.Rollout.Move.ChangeSet, Status: "CREATE_COMPLETE", ExecutionStatus: "AVAILABLE",
		Parameters: []fleet.StackParameter{{Name: "Image", Value: key, Resolved: resolved}},
		Changes: []fleet.Change{{Action: "Modify", LogicalID: "Template", Type: "AWS::EC2::LaunchTemplate", Replacement: "False", Details: []fleet.ChangeDetail{
			{Attribute: "Properties", Property: "LaunchTemplateData", Source: "ParameterReference", Cause: "Image", Evaluation: "Static"},
		}}},
	}
	s.Detail.Pending = []fleet.ChangeSet{*s.Detail.ChangeSet}
}

func (s *scene) update(status, failure string) {
	s.Detail.ChangeSet, s.Detail.Pending = nil, nil
	s.Workload.Stack.Status, s.Workload.Stack.Updated = status, s.Now
	s.Detail.Updates = []fleet.Update{{Token: s.record.Rollout.Move.ChangeSet, Status: status, Failure: failure}}
}

func (s *scene) refresh(status string) {
	intent := s.record.Rollout.Refreshes[group]
	s.Detail.Refreshes[group] = []fleet.Refresh{{ID: "ours", Status: status, Started: intent.Last, Preferences: intent.Preferences}}
}

func (s *scene) order(action string, change ...func(*directive.Order)) {
	order := directive.Order{Origin: directive.Origin{ID: fmt.Sprint("order", len(s.Orders)), Reason: "drill", At: s.Now}, Action: action}
	for _, apply := range change {
		apply(&order)
	}
	s.Orders = append(s.Orders, order)
}

func (s *scene) pause() {
	s.Overrides.Pauses = []directive.Pause{{Selector: directive.Selector{All: true}}}
}

func (s *scene) freeze(from, until time.Time) {
	s.Policy.Calendar.Freezes = []window.Freeze{{From: from, Until: until, Reason: "sale"}}
}

func (s *scene) alarm(firing bool) {
	s.Policy.Alarms = []string{"{workload}-5xx"}
	s.Alarms["web-5xx"] = fleet.Alarm{Name: "web-5xx", Firing: firing}
}

// step decides once, and keeps the record as the table would: through JSON.
func (s *scene) step() Decision {
	s.t.Helper()
	s.Peers = rollout.NewPeers(s.Overrides)
	for _, record := range append(slices.Clone(s.others), s.record) {
		s.Peers.Set(record)
	}
	s.record.Outbox = nil
	before := encoded(s.t, s.record)
	decision := Decide(s.record, s.View)
	if after := encoded(s.t, s.record); after != before {
		s.t.Fatalf("Decide changed its argument:\n%s\n%s", before, after)
	}
	if decision.NeedsDetail {
		return decision
	}
	s.record = &rollout.Record{}
	if err := json.Unmarshal([]byte(encoded(s.t, decision.Record)), s.record); err != nil {
		s.t.Fatal(err)
	}
	return decision
}

func encoded(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (s *scene) toUpdating() {
	s.step()
	s.hook(fleet.Abandon)
	if s.record.Rollout.Move == nil {
		s.Values[s.use().Pin] = imageB
		s.step()
	}
	s.after(5 * time.Second)
}

func (s *scene) toExecuted() {
	s.toUpdating()
	s.changeSet(s.use().Key, imageB)
	s.step()
	s.after(20 * time.Second)
}

func (s *scene) toRefreshing() {
	s.toExecuted()
	s.update("UPDATE_COMPLETE", "")
	s.launch(imageB)
	s.step()
	s.refresh("InProgress")
	s.after(5 * time.Minute)
}

func (s *scene) toBaking() {
	s.toRefreshing()
	s.refresh("Successful")
	s.run(imageB, imageB)
	s.step()
	s.hook(fleet.Continue)
}

func (s *scene) toCurrent() {
	s.toBaking()
	s.after(15 * time.Minute)
	s.step()
	s.after(24 * time.Hour)
}

func (s *scene) toRollingBack() {
	s.toRefreshing()
	s.badBoots(2, true)
	s.step()
	s.refresh("Cancelled")
	s.after(10 * time.Second)
}

// toMovedBack includes a launch of the last good image that has passed, so that no control boot is due.
func (s *scene) toMovedBack() {
	s.toStackBack()
	s.verdict(fleet.Verdict{Instance: "i-control", Image: imageA, Outcome: fleet.Passed, Acceptable: true, Held: true})
	s.step()
	s.after(2 * time.Minute)
}

func (s *scene) toStackBack() {
	s.toRollingBack()
	s.step()
	s.Values[borrow] = imageA
	s.step()
	s.changeSet(borrow, imageA)
	s.step()
	s.use().Key = borrow
	s.update("UPDATE_COMPLETE", "")
	s.launch(imageA)
}

// row is a case in a table: how the scene differs, and all that must follow from one decision.
type row struct {
	name    string
	arrange func(*scene)
	phase   rollout.Phase
	code    string
	actions []rollout.ActionKind
	events  []string
	// says is part of the reason, and also checks anything else.
	says string
	also func(*scene, Decision) bool
}

func runTable(t *testing.T, setUp func(*scene), rows []row) {
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			s := newScene(t)
			setUp(s)
			row.arrange(s)
			decision := s.step()
			var actions []rollout.ActionKind
			for _, action := range decision.Actions {
				actions = append(actions, action.Kind)
			}
			var events []string
			for _, event := range decision.Record.Outbox {
				events = append(events, event.Kind)
			}
			got, want := fmt.Sprint(s.record.Phase, " ", s.record.Why.Code, actions, events), fmt.Sprint(row.phase, " ", row.code, row.actions, row.events)
			if got != want || !strings.Contains(s.record.Why.Reason, row.says) {
				t.Fatalf("got %s (%s)\nwant %s (%s)", got, s.record.Why.Reason, want, row.says)
			}
			if s.record.Phase != rollout.Current && (s.record.Why.Reason == "" || (s.record.Why.Remedy == "" && s.record.Rollout == nil)) {
				t.Errorf("a wait without its reason or remedy: %+v", s.record.Why)
			}
			if row.also != nil && !row.also(s, decision) {
				t.Errorf("the row's own check fails on %v and %s", decision.Actions, encoded(t, s.record))
			}
		})
	}
}

func asIs(*scene) {}

func do(kinds ...rollout.ActionKind) []rollout.ActionKind { return kinds }

func tell(kinds ...string) []string { return kinds }

func targets(image string) func(*scene, Decision) bool {
	return func(s *scene, _ Decision) bool { return s.record.ImageRefs[0].Target == image }
}

func barsB(s *scene, _ Decision) bool { return s.record.Bars[imageB].Witness }

// suspectsB is a bar that counts nowhere else until the control boot.
func suspectsB(s *scene, _ Decision) bool {
	return s.record.Bars[imageB].Pending && !s.record.Bars[imageB].Witness
}

func barsNone(s *scene, _ Decision) bool { return len(s.record.Bars) == 0 }

func answers(state rollout.ReceiptState) func(*scene, Decision) bool {
	return func(s *scene, _ Decision) bool {
		receipt, _ := s.record.Receipt(s.Orders[len(s.Orders)-1].ID)
		return receipt.State == state
	}
}

// peer is another workload on the same alias.
func (s *scene) peer(name, policyName string, change func(*rollout.Record)) {
	record := &rollout.Record{
		Name: name, Phase: rollout.Waiting, Subject: directive.Subject{Policy: policyName, Groups: []string{name}, Aliases: []string{alias}},
		ImageRefs: []rollout.ImageRef{{Name: "Image", Alias: alias, Good: imageA, Target: imageB}},
	}
	change(record)
	s.others = append(s.others, record)
}

func rollingToB(r *rollout.Record) {
	r.Phase, r.Rollout = rollout.Refreshing, &rollout.Rollout{To: rollout.Images{"Image": imageB}}
}

func onB(r *rollout.Record) {
	r.Phase, r.ImageRefs[0].Good, r.Running, r.Proofs = rollout.Current, imageB, []rollout.RunningImage{{ID: imageB}}, map[string]time.Time{imageB: tuesday}
}

func failedOnB(r *rollout.Record) {
	r.Phase, r.Bars = rollout.RolledBack, map[string]trust.Bar{imageB: {At: tuesday, Witness: true}}
}
