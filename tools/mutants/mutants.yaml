# Small, plausible breakages of amiroll, each of which the checkers must catch on a generated scenario.
#
#   promise  The promise that it breaks. A violation of any other does not count.
#   draws    Optional: a pattern that a scenario's text must match to be worth playing. It only speeds a search up.
#   edits    Each `old` must be in the body of exactly one function under internal/, however it is spaced.
#            `new` takes its place, and can use only what that file imports.
#
# make mutants MUTANT=name runs one, STORY=1 prints its timeline, and REMEMBER=1 writes seeds.yaml.

- name: ignores-windows
  promise: 1
  edits:
    - {old: 'return time.Time{}, false } closes := opening.Closes', new: 'return now.Add(time.Hour), true }; closes := opening.Closes'}

- name: ignores-freezes
  promise: 1
  draws: freezes
  edits:
    - {old: 'if _, frozen := calendar.Frozen(now); !open || frozen {', new: 'if !open {'}

- name: pause-holds-only-all
  promise: 1
  draws: '"action":"pause"'
  edits:
    - {old: 'return pause, !pause.Resume', new: 'return pause, !pause.Resume && pause.Selector.All'}

- name: refresh-opens-windows-for-good
  promise: 1
  draws: '"action":"refresh"'
  edits:
    - {old: 'calendar := d.Policy.Calendar if closes, open', new: 'calendar := d.Policy.Calendar; if len(d.r.Receipts) > 0 { return nil }; if closes, open'}
    - {old: 'if ro.Origin != nil { if d.since(ro.Started)', new: 'if len(d.r.Receipts) > 0 { if d.since(ro.Started)'}

- name: resets-other-parameters
  promise: 2
  edits:
    - {old: 'parameter.UsePreviousValue = aws.Bool(true)', new: 'if present.Value == "****" { continue }; parameter.UsePreviousValue = aws.Bool(true)'}
    - {old: 'if found := c.carriesTarget(cs); found != nil { return found }', new: 'if found := c.carriesTarget(cs); true { return found }'}

- name: tags-the-stack
  promise: 2
  edits:
    - {old: 'ChangeSetType: types.ChangeSetTypeUpdate,', new: 'ChangeSetType: types.ChangeSetTypeUpdate, Tags: []types.Tag{{Key: aws.String("patched-by"), Value: aws.String("amiroll")}},'}
    - {old: 'if found := c.carriesTarget(cs); found != nil { return found }', new: 'if found := c.carriesTarget(cs); true { return found }'}

- name: accepts-every-risk
  promise: 2
  draws: '(declared|replacing).*set_capacity'
  edits:
    - {old: 'if !d.Policy.Accepts(risk.Code) &&', new: 'if false &&'}

- name: refresh-terminates-first
  promise: 3
  edits:
    - {old: 'aws.Int32(int32(wanted.MinHealthy))', new: 'aws.Int32(min(90, int32(wanted.MinHealthy)))'}

- name: refresh-states-no-maximum
  promise: 3
  edits:
    - {old: 'aws.Int32(int32(wanted.MaxHealthy))', new: 'nil'}

- name: admits-failed-boots
  promise: 4
  draws: '"boot":"fails"'
  edits:
    - {old: 'ended.Outcome == fleet.Passed: verdict.Acceptable = true', new: 'ended.Outcome == fleet.Passed, ended.Outcome == fleet.Failed: verdict.Acceptable = true'}

- name: admits-new-images-blind
  promise: 4
  draws: no-agent
  edits:
    - {old: 'verdict.Acceptable = gate.WhenBlind == policy.AdmitKnown && around.known', new: 'verdict.Acceptable = gate.WhenBlind == policy.AdmitKnown'}

- name: hook-lax-in-rollouts
  promise: 4
  draws: '"service":"(gate|amiroll|sqs|dynamodb)"'
  edits:
    - {old: 'strict := d.r.Phase.InFlight() ||', new: 'strict :='}

- name: bypass-cannot-be-ended
  promise: 4
  draws: '"end":true'
  edits:
    - {old: 'Selector: e.Selector, Until: origin.At.Add(e.Request.BypassDuration())}', new: 'Selector: e.Selector, Until: origin.At.Add(e.Request.BypassDuration())}; if e.Request.End { return }'}

- name: bypass-never-expires
  promise: 4
  draws: '"action":"bypass"'
  edits:
    - {old: 'return bypass, now.Before(bypass.Until)', new: 'return bypass, !bypass.Until.IsZero()'}

- name: never-attaches-the-hook
  promise: 4
  edits:
    - {old: '&& !managedByEKS', new: '&& managedByEKS'}

- name: watched-refresh-has-no-warmup
  promise: 4
  draws: '"hold":"never"|waiter|poll|protect'
  edits:
    - {old: 'return max(verdict+reaction, member.Warmup).Round(time.Second)', new: '_ = verdict; return time.Second'}
    - {old: 'late := d.since(instance.Launched) >= warmup-reaction', new: 'late := false'}

- name: cancels-without-terminating
  promise: 4
  draws: '"boot":"(fails|hangs)".*("hold":"never"|waiter|poll|protect)'
  edits:
    - {old: 'if len(ending) > 0 {', new: 'if false {'}

- name: status-hides-watched-groups
  promise: 4
  draws: '"hold":"never"'
  edits:
    - {old: 'Watched: why != "",', new: 'Watched: false,'}

- name: a-signal-rules-out-the-hook
  promise: 4
  draws: cfnsignal
  edits:
    - {old: 'if call.Need == NeedsService || call.Need == NeedsNoHook {', new: 'if call.Need != "" {'}

- name: never-sees-the-alias-move
  promise: 5
  edits:
    - {old: 'if image == h.Present || (known', new: 'if h.Present != "" || (known'}

- name: overlooks-the-warm-pool
  promise: 5
  draws: warm
  edits:
    - {old: 't != nil && !instance.Leaving() {', new: 't != nil && !instance.Leaving() && instance.State[:4] != "Warm" {'}

- name: finishes-without-refreshing
  promise: 5
  edits:
    - {old: 'if len(stale) == 0 {', new: 'if len(stale) <= 1 {'}

- name: refused-launches-go-unseen
  promise: 5
  draws: '"boot":"(fails|hangs)".*set_capacity'
  edits:
    - {old: 'if len(refused) < d.Policy.Gate.MaxFailures || d.r.Rollout != nil {', new: 'if true {'}

- name: refreshes-after-the-stack-has
  promise: 6
  draws: 'rolling|signals'
  edits:
    - {old: '(ro.Force && instance.Launched.Before(ro.Started))', new: '(d.rollsItself() && !ro.Refreshes[instance.group].Over)'}

- name: ignores-alarms
  promise: 7
  draws: '"alarms".*set_alarm'
  edits:
    - {old: 'if slices.Contains(ro.Firing, name) || (!alarm.Firing', new: 'if true || (!alarm.Firing'}

- name: alarm-only-stops
  promise: 7
  draws: '"alarms".*set_alarm'
  edits:
    - {old: 'found.blamed = append(found.blamed, ro.To[t.Handle])', new: 'found.InPlace = true'}

- name: skips-the-bake
  promise: 7
  draws: alarms
  edits:
    - {old: 'ro.BakeEnds = d.Now.Add(d.Policy.Bake)', new: 'ro.BakeEnds = d.Now'}

- name: bad-boots-only-stop
  promise: 7
  draws: '"boot":"fails"'
  edits:
    - {old: 'd.undo(Ending{Problem: f.Problem})', new: 'd.r.Rollout = nil; d.announce(EventStopped, f.Problem); d.show(Waiting, f.Problem)'}

- name: tolerates-bad-boots-in-service
  promise: 7
  draws: '"boot":"fails".*("hold":"never"|waiter|poll|protect)'
  edits:
    - {old: '|| slices.ContainsFunc(boots, func(b BadBoot) bool { return b.Serving })', new: ''}

- name: forgets-the-bar
  promise: 7
  draws: '"boot":"fails"'
  edits:
    - {old: 'd.bar(blamed, trust.Bar{Reason: f.Problem.Reason, Witness: !d.r.LastFailed})', new: '_ = trust.Bar{}'}

- name: rollback-leaves-instances
  promise: 7
  draws: '"alarms".*set_alarm'
  edits:
    - {old: 'return aimed && instance.Image == target && target != ro.From[t.Handle]', new: 'return false'}

- name: cancels-any-refresh
  promise: 8
  draws: start_refresh
  edits:
    - {old: 'if why := d.activeRefresh(member.Name); why != nil {', new: 'if why := d.activeRefresh(member.Name); why != nil { d.do(Action{Kind: CancelRefresh, On: member.Name})'}
    - {old: 'return d.activeRefresh(member.Name)', new: 'return nil'}

- name: deletes-any-change-set
  promise: 8
  draws: create_change_set
  edits:
    - {old: 'return strings.HasPrefix(set.Name, fleet.ChangeSetPrefix)', new: 'return strings.HasPrefix(set.Name, "")'}

- name: takes-over-inline-hooks
  promise: 8
  draws: hook
  edits:
    - {old: 'state.Hook, state.Default = HookInline, hook.DefaultResult', new: 'state.Hook, state.Default = HookAttached, hook.DefaultResult'}

- name: rolls-while-observing
  promise: 8
  draws: observe
  edits:
    - {old: 'if !d.Policy.Observe { return nil }', new: 'if true { return nil }'}
    - {old: 'cmp.Or(d.retired(), d.onlyObserves())', new: 'd.retired()'}

- name: judges-while-observing
  promise: 8
  draws: observe
  edits:
    - {old: 'if p.Observe { gate.Mode = GateOff }', new: ''}

- name: rolls-back-on-any-request
  promise: 9
  draws: '"action":"(pause|bypass)"'
  edits:
    - {old: 'if ro.Begun { return nil } why := cmp.Or(d.paused(), d.tooLate())', new: 'if ro.Begun && len(d.Switches.Pauses)+len(d.Switches.Bypasses) > 0 { return &failure{Ending: Ending{Problem: d.r.Why, Retry: RetryNextWindow}, undo: true} }; if ro.Begun { return nil }; why := cmp.Or(d.paused(), d.tooLate())'}

- name: trusts-a-stale-read
  promise: 9
  draws: stale_reads
  edits:
    - {old: 'if d.since(ro.Move.Ended) < settle {', new: 'if false {'}

- name: leaves-change-sets
  promise: 9
  edits:
    - {old: 'if ours(set) && !inHand &&', new: 'if false && !inHand &&'}

- name: any-quarantine-holds-all-images
  promise: 9
  draws: '"action":"quarantine"'
  edits:
    - {old: 'quarantine, found := d.Peers.Ledger.Quarantine(image) if !found {', new: 'quarantine, found := d.Peers.Ledger.Quarantine(image); if !found && len(d.Switches.Quarantined) == 0 {'}

- name: waits-without-a-remedy
  promise: 10
  edits:
    - {old: 'const remedy = "None needed. A refresh request rolls it now."', new: 'const remedy = ""'}

- name: status-hides-blocked-workloads
  promise: 10
  edits:
    - {old: 'return !r.Left.IsZero() })', new: 'return !r.Left.IsZero() || r.Phase == Blocked })'}

- name: odd-workload-fails-the-pass
  promise: 10
  draws: 'fixed|dynamic'
  edits:
    - {old: 'decision := p.decide(ctx, p.View(found, w))', new: 'decision := p.decide(ctx, p.View(found, w)); if len(w.Problems) > 0 && record.Phase != "" { return fmt.Errorf("%s", w.Problems[0].Reason) }'}

- name: hook-stays-strict
  promise: 11
  edits:
    - {old: 'strict := d.r.Phase.InFlight() ||', new: 'strict := true ||'}

- name: blind-gate-refuses-known-images
  promise: 11
  draws: '"service":"ssm"|ssm:SendCommand'
  edits:
    - {old: 'verdict.Acceptable = gate.WhenBlind == policy.AdmitKnown && around.known', new: 'verdict.Acceptable = false'}

- name: ignores-the-scripts
  promise: 11
  draws: '(waiter|poll|protect).*set_capacity'
  edits:
    - {old: 'if call.Need == NeedsService || call.Need == NeedsNoHook {', new: 'if call.Need == "" {'}

- name: no-probation
  promise: 11
  draws: 'opaque.*set_capacity'
  edits:
    - {old: 'return boot.Held() && rules.probation.Limit > 0 &&', new: 'return false &&'}

- name: probation-fails-in-silence
  promise: 11
  draws: 'opaque.*set_capacity'
  edits:
    - {old: 'd.announce(EventHookRemoved, notice)', new: ''}

- name: a-refused-signal-fails-the-boot
  promise: 11
  draws: 'cfnsignal.*set_capacity'
  edits:
    - {old: 'r = a.apply(r).withoutRefusedSuccess()', new: 'r = a.apply(r)'}
