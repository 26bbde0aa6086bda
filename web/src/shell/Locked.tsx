import { CommandLine } from "../ui/CommandLine";
import { Empty } from "../ui/Empty";

export function Locked() {
  return (
    <main class="locked">
      <Empty icon="lock" title="This page needs its token">
        <p>Open the whole address that this prints in the project's folder. The token is the part after the #.</p>
        <CommandLine line="cr board" />
      </Empty>
    </main>
  );
}
