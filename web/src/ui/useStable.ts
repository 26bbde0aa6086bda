import { useRef } from "preact/hooks";

/** Returns the same object each time, with the latest handlers in it. */
export const useStable = <T extends object>(handlers: T): T => Object.assign(useRef(handlers).current, handlers);
