# amiroll's boot probe for Windows. It waits a bounded time for EC2Launch v2 to finish, prints one
# report of under 24,000 characters, and exits 0. It runs in Windows PowerShell 5.1 and later.
#
#   AMIROLL_WAIT   seconds to wait for a boot that is not over
#   AMIROLL_TAIL   false leaves the logs and the output of ready_command out
#   AMIROLL_READY  ready_command, in base64

$agent = [IO.Path]::Combine($env:ProgramFiles, 'Amazon', 'EC2Launch', 'EC2Launch.exe')
$agentLog = [IO.Path]::Combine($env:ProgramData, 'Amazon', 'EC2Launch', 'log', 'agent.log')
$runOnce = [IO.Path]::Combine($env:ProgramData, 'Amazon', 'EC2Launch', 'state', '.run-once')
$helpers = "$env:SystemDrive/cfn"
$systemStart = [DateTime]::Now.AddSeconds(-[Diagnostics.Stopwatch]::GetTimestamp() / [Diagnostics.Stopwatch]::Frequency)

# Writes to the console itself, as the pipeline would wrap long lines.
function Write-Field([string]$Key, [string[]]$Lines) {
    foreach ($line in $Lines) {
        $text = $line -replace '\x1b\[[0-9;?]*[A-Za-z]', '' -replace '\t', ' ' -replace '[\x00-\x1f\x7f]', '' -creplace '[^ -~]', '?'
        if ($text.Trim()) { [Console]::Out.WriteLine($Key + '=' + $text.Substring(0, [Math]::Min(200, $text.Length))) }
    }
}

# Exit is 124 if the program was too slow, and 126 if it could not be started.
function Invoke-Bounded([string]$Program, [string]$Arguments, [int]$Seconds) {
    $start = New-Object Diagnostics.ProcessStartInfo $Program, $Arguments
    $start.UseShellExecute = $false
    $start.RedirectStandardOutput = $true
    $start.RedirectStandardError = $true
    try { $process = [Diagnostics.Process]::Start($start) } catch { return @{ Exit = 126; Output = @() } }
    $streams = $process.StandardOutput.ReadToEndAsync(), $process.StandardError.ReadToEndAsync()
    $code = 124
    if ($process.WaitForExit($Seconds * 1000)) { $code = $process.ExitCode }
    else { try { $process.Kill() } catch { $code = 124 } }
    $lines = foreach ($stream in $streams) { if ($stream.Wait(1000)) { $stream.Result -split '\r?\n' } }
    $process.Dispose()
    @{ Exit = $code; Output = @($lines | Where-Object { $_ } | Select-Object -Last 10) }
}

function Read-Lines([string]$Path) { if ($Path) { Get-Content -LiteralPath $Path -ErrorAction SilentlyContinue } }

# The agent and CloudFormation's helpers all begin a line with the local time, which sorts as text.
function Format-Time([DateTime]$Time) { $Time.ToString('yyyy-MM-dd HH:mm:ss', [Globalization.CultureInfo]::InvariantCulture) }
function Read-Log([string]$Path) { @(Read-Lines $Path) -match '^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d' }

# When the agent's first run on this instance left its mark; nothing if it has not.
function Get-FirstRunMark { (Get-Item -LiteralPath $runOnce -Force -ErrorAction SilentlyContinue).LastWriteTime }

# Lists the agent's runs on this instance. Those that stopped before the mark are the image's.
function Get-Runs {
    $mark = Get-FirstRunMark
    $since = Format-Time $(if ($mark) { $mark } else { $systemStart })
    $run = $null
    foreach ($line in Read-Log $agentLog) {
        $time = $line.Substring(0, 19)
        if (-not $run -and $line -match 'Stage: |file is created at') { $run = @{ Start = $time; Failed = @(); ErrorFiles = @() } }
        if (-not $run) { continue }
        if ($line -match 'Script file is created at: (.*)') { $run.Script = $Matches[1].Trim() }
        elseif ($line -match 'Error file is created at: (.*)') { $run.ErrorFiles += $Matches[1].Trim() }
        elseif ($line -match 'Error running task') { $run.Failed += $(if ($line -match 'executeScript') { "$($run.Script)" } else { '' }) }
        elseif ($line -match 'EC2Launch stopped') {
            $run.Stop = $time
            if ($time -ge $since) { $run }
            $run = $null
        }
    }
    if ($run) { $run }
}

# What a helper logged in this instance's first day, the longest that a gate waits. The rest is the image's, or cfn-hup's.
function Read-HelperLog([string]$Name, $Runs) {
    $first = $systemStart.AddHours(-1)
    if ($Runs) { $first = [DateTime]$Runs[0].Start }
    $since, $until, $ours = (Format-Time $first), (Format-Time $first.AddDays(1)), $false
    foreach ($line in Read-Log "$helpers/log/$Name.log") {
        $time = $line.Substring(0, 19)
        if ($line -match '(unique ID |UniqueId=)(i-[0-9a-f]+)') { $ours = $Matches[2] -eq $env:AWS_SSM_INSTANCE_ID }
        elseif ($line -notmatch 'Response error') { $ours = $time -ge $since }
        if ($ours -and $time -le $until) { $line }
    }
}

# cfn-init exits 0 before a reboot, and a scheduled task resumes it. It keeps what is left to do in a file, and empties that at the end.
function Get-InitState([string[]]$Log) {
    $work = (Read-Lines "$helpers/cfn-init/resume_db.json") -join ''
    $state, $signalled = '', $false
    switch -Regex ($Log) {
        '-Starting build-|\] Starting resume' { $state, $signalled = 'unfinished', $false }
        '-Build complete-|\] Resume completed' { $state = '' }
        '\] Signaling resource .* SUCCESS' { $signalled = $true }
        '\] Command .* succeeded|\] Running co' { $signalled = $false }
        '-BUILD FAILED!-' { $state = 'failed' }
        'Unhandled exception during resume' { $state = 'resume-failed' }
    }
    if ($state -eq 'unfinished' -and $work -match '^\s*\{\s*\}\s*$') { return '' }
    if ($state -like '*failed' -and $signalled) {
        try { $left = @((ConvertFrom-Json $work).PSObject.Properties.Name) } catch { return $state }
        if ($left -contains 'metadata' -and -not ($left -match '^(commands|services|configs|configSets)$')) { return 'failed-at-signal' }
    }
    $state
}

# Says whether a script's last command of consequence is the signal. The text never leaves the instance.
function Get-Ending([string]$Script, [string]$InitState) {
    $text = (Read-Lines $Script) -join "`n" -replace '[`^]\n', ' ' -replace '(?m)(^|\s)#.*$', ''
    $success = 'cfn-signal(\.exe)?["'']?\s+[-$%](?!.*(?<=-e|--exit-code)[ =]+[1-9])(?!.*(?<=-s|--success)[ =]+false)'
    $ending = $(if ($text -match '\bcatch\b') { 'handled-signal' } else { 'signal' })
    # A branch for failures is not the one that sent SUCCESS.
    foreach ($branch in [regex]::Matches($text, '(?i)\b(catch|else)\s*\{[^{}]*\}')) {
        if ($branch.Value -notmatch $success) { $text = $text.Replace($branch.Value, '') }
    }
    $idle = '^[\s{}()]*((@?echo|rem|Write-\w+|Stop-Transcript)\b[^>|]*|::.*|exit(\s+/b)?(\s+(0|[$%]\S+))?)?[\s{}()]*$'
    $commands = @($text -split '[\n;]|&&' -notmatch $idle)
    if (@($commands -match $success).Count -eq 1 -and $commands[-1] -match $success) { return $ending }
    if ($InitState -eq 'failed-at-signal' -and $commands.Count -and $commands[-1] -match 'cfn-init') { return 'signal' }
    'other'
}

function Write-Helpers($Boot) {
    $signals = @($Boot.InitLog | ForEach-Object { if ($_ -match '\] Signaling resource .* and status (SUCCESS|FAILURE)') { $Matches[1].ToLower() } })
    Write-Field 'signal' @($signals | Select-Object -Last 20)
    if ($signals) {
        # Each of these may be missing, and they repeat one another.
        $sources = @(Read-HelperLog 'cfn-wire' $Boot.Runs), @(Read-HelperLog 'cfn-init-cmd' $Boot.Runs),
            @($Boot.Runs | ForEach-Object { $_.ErrorFiles } | ForEach-Object { Read-Lines $_ })
        $counts = foreach ($lines in $sources) { @($lines -match 'state and cannot be signaled').Count }
        Write-Field 'refusals' @($counts | Sort-Object | Select-Object -Last 1 | Where-Object { $_ })
    }
    Write-Field 'cfn-init' $Boot.Init
    if ($signals -and $Boot.Fault -and $Boot.Runs) {
        Write-Field 'failed-script' @($Boot.Runs[-1].Failed | Select-Object -Last 10 | ForEach-Object { Get-Ending $_ $Boot.Init })
    }
}

# Known only while the instance is still in the boot of the agent's first run: no log has the start of an earlier one.
function Get-BootSeconds($Boot) {
    if ($Boot.Runs.Count -ne 1 -or (Get-FirstRunMark) -lt $systemStart) { return }
    if (-not $Boot.Runs[0].Stop -or $Boot.Runs[0].Start -lt (Format-Time $systemStart)) { return }
    [int][Math]::Ceiling(([DateTime]$Boot.Runs[0].Stop - $systemStart).TotalSeconds)
}

function Get-Boot {
    $boot = Get-AgentStatus
    $boot.Runs = @(Get-Runs)
    $boot.InitLog = @(Read-HelperLog 'cfn-init' $boot.Runs)
    $boot.Init = Get-InitState $boot.InitLog
    if ($boot.Init -eq 'unfinished' -and $boot.State -ne 'unknown') {
        $boot.State, $boot.WaitsFor = 'running', 'cfn-init'
        $metadata = (Read-Lines "$helpers/cfn-init/data/metadata.json") -join ' '
        if ($metadata -match 'wait +(target|instance|any-instance)-in-service|describe-(target|instance)-health|Get-ELB2?(Target|Instance)Health') { $boot.WaitsFor = 'in-service' }
    }
    $boot
}

function Get-AgentStatus {
    if (-not (Test-Path -LiteralPath $agent)) { return @{ State = 'absent' } }
    $code = (Invoke-Bounded $agent 'status' 8).Exit
    switch ($code) {
        0 { @{ State = 'finished' } }
        1 { @{ State = 'finished'; Fault = 'EC2Launch.exe status exited 1' } }
        2 { @{ State = 'running' } }
        default { @{ State = 'unknown'; Fault = "EC2Launch.exe status exited $code" } }
    }
}

function Test-Ready {
    $file = [IO.Path]::Combine([IO.Path]::GetTempPath(), [Guid]::NewGuid().ToString() + '.ps1')
    try {
        $check = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($env:AMIROLL_READY))
        # Left alone, a script exits 0 after a failed cmdlet or program.
        $lines = '$ErrorActionPreference = "Stop"; $ProgressPreference = "SilentlyContinue"', $check, 'exit [int]$LASTEXITCODE'
        [IO.File]::WriteAllLines($file, [string[]]$lines, [Text.Encoding]::UTF8)
        Invoke-Bounded (Get-Process -Id $PID).Path "-NoProfile -NonInteractive -ExecutionPolicy Bypass -File `"$file`"" 25
    } catch {
        @{ Exit = 126; Output = @($_.Exception.Message) }
    } finally {
        Remove-Item -LiteralPath $file -ErrorAction SilentlyContinue
    }
}

$seconds = 0
if ($env:AMIROLL_WAIT -match '^[0-9]{1,6}$') { $seconds = [int]$env:AMIROLL_WAIT }
$clock = [Diagnostics.Stopwatch]::StartNew()
while ($true) {
    $boot = Get-Boot
    $ready = $null
    $over = $boot.State -in 'finished', 'absent'
    # Only a refused signal can excuse a fault.
    $hopeless = $boot.Fault -and -not ($boot.InitLog -match '\] Signaling resource .* SUCCESS')
    if ($over -and -not $hopeless -and $env:AMIROLL_READY) {
        $ready = Test-Ready
        $over = $ready.Exit -eq 0
    }
    if ($over -or $clock.Elapsed.TotalSeconds -ge $seconds) { break }
    Start-Sleep -Seconds 1
}

[Console]::Out.WriteLine('amiroll-report 1')
Write-Field 'platform' 'windows'
Write-Field 'instance' $env:AWS_SSM_INSTANCE_ID
Write-Field 'state' $boot.State
$ended = $boot.State -in 'finished', 'absent'
if ($ended) { Write-Field 'boot-seconds' @(Get-BootSeconds $boot) }
Write-Field 'waits-for' $boot.WaitsFor
if ($ready) {
    Write-Field 'ready' $(if ($over) { 'passed' } else { 'failed' })
    Write-Field 'ready-exit' $ready.Exit
}
if ($ended) { Write-Helpers $boot }
Write-Field 'error' $boot.Fault
if ($env:AMIROLL_TAIL -ne 'false' -and ($boot.Fault -or $boot.Init -or -not $over)) {
    if ($ready) { Write-Field 'ready-output' $ready.Output }
    Write-Field 'tail' @(Get-Content -LiteralPath $agentLog -Tail 40 -ErrorAction SilentlyContinue)
    if ($boot.Init) { Write-Field 'tail' @($boot.InitLog | Select-Object -Last 15) }
}
[Console]::Out.WriteLine('end')
exit 0
