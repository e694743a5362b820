// What the server sends, as far as the page reads it.

declare const Chart: typeof import("chart.js").Chart;

interface Resources {
  cpus: number;
  memory_mb: number;
  gpus: number;
}

interface Group {
  name: string;
  pending: number;
  running: number;
  suspended: number;
  completing: number;
  longest_wait_ms: number;
  held: Resources;
  capacity: Resources;
  unavailable: Resources;
  nodes: { state: string; count: number }[];
  silent_nodes: number;
}

interface Summary {
  revision: number;
  hides_jobs: boolean;
  time_ms: number;
  trouble: string;
  version: string;
  cluster: Group;
  users: Group[];
  accounts: Group[];
}

interface Partition extends Group {
  partition: { state: string };
}

interface Job {
  id: number;
  array_id: number;
  label: string;
  task_count: number;
  name: string;
  user: string;
  account: string;
  qos: string;
  partition: string;
  state: string;
  reason: string;
  priority: number;
  node_list: string;
  node_count: number;
  size: Resources;
  time_limit_minutes: number;
  submit_time_ms: number;
  start_time_ms: number;
  end_time_ms: number;
  run_time_s: number;
  exit_code: number;
  exit_signal: number;
}

interface JobDetails extends Job {
  why: string[];
  job: {
    restarts: number;
    failure: string;
    request: { work_dir: string; command: string; comment: string; dependency: string; features: string };
  };
}

interface BriefNode {
  name: string;
  state: string;
  responding: boolean;
  reason: string;
  capacity: Resources;
  held: Resources;
}

type Run = [firstCpu: number, count: number, jobId: number, familyId: number, found: number];

interface Tile extends BriefNode {
  runs: Run[];
}

interface NodeDetails extends BriefNode {
  partitions: string[];
  load_hundredths: number;
  free_memory_mb: number;
  node: {
    active_features: string[];
    reason_user: string;
    reason_time_ms: number;
    comment: string;
    spec: { gres: string };
    agent: { version: string; system: string; boot_time_ms: number };
  };
}

type Gauge = "cpus" | "memory" | "gpus" | "running" | "pending";
type HistoryPoint = { time_ms: number } & Record<Gauge, number | null>;

interface Page {
  total: number;
  offset: number;
}

interface Replies {
  summary: Summary;
  history: { points: HistoryPoint[] };
  partitions: Page & { partitions: Partition[] };
  tiles: Page & { tiles: Tile[] };
  jobs: Page & { jobs: Job[] };
  plan: Page & { jobs: Job[] };
  "jobs/": JobDetails;
  "nodes/": NodeDetails;
}

type Content = Node | string;
