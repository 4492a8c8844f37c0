/** Why some evidence cannot be taken or watched. Its message also says how to put that right. */
export class EvidenceFault extends Error {}
